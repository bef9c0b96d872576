package dev.allot.api.wire;

import dev.allot.api.agent.LogPiece;
import java.util.List;

/**
 * A line of {@code GET /jobs/ID/logs/watch}, which streams what a job's attempts write, each from
 * its beginning, until the job has ended. It waits for a job that has not started, and goes on
 * across retries. {@code task} and {@code attempt} narrow it; {@code follow=false} stops at what is
 * there now; {@code resume} goes on after a broken connection.
 *
 * <p>{@code GET /jobs/ID/logs} is one attempt's log as plain bytes: {@code task} (0), {@code
 * attempt} (the latest), and {@code source} (all; several, with commas).
 *
 * @param resume the parameter with which a new request gets exactly what follows this line
 * @param last marks the final line, which has no pieces; any other end is a broken connection
 */
public record Output(int task, int attempt, List<LogPiece> pieces, String resume, boolean last) {}
