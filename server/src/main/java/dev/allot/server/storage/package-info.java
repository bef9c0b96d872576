/**
 * Makes and destroys volumes through the nodes' storage providers.
 *
 * <p>The scheduler knows a volume's queue, node and state. This package adds its disk and the step
 * that it has reached, in the same transactions. A volume has one operation at a time, which is
 * committed before it is sent; its status is committed before it is acknowledged.
 */
package dev.allot.server.storage;
