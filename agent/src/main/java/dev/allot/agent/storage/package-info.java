/**
 * A node's storage providers. A {@link dev.allot.agent.storage.Provider} records and counts
 * operations; its {@link dev.allot.agent.storage.Backend} does the work, in steps that may all be
 * repeated. The supervisor puts the resulting volumes into tasks.
 */
package dev.allot.agent.storage;
