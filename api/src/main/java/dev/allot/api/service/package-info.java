/**
 * What a task offers to others, and how its node knows that it still does.
 *
 * <p>The supervisor carries a copy of this package, so it may run on nothing but the JDK.
 */
package dev.allot.api.service;
