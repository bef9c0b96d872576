/**
 * How tasks are confined and what they were measured to use. An agent's supervisor runs from a copy
 * of this package, so it may use nothing but the JDK.
 */
package dev.allot.api.isolation;
