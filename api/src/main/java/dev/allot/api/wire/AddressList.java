package dev.allot.api.wire;

import java.util.List;

/** {@code GET /jobs/ID/addresses} and {@code GET /addresses}: by job, task and port name. */
public record AddressList(List<Address> addresses) {}
