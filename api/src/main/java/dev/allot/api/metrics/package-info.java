/**
 * The scheduler's figures under the names that monitoring systems read. Each view is a table over
 * figures that were taken at one instant, and keeps nothing between two readings.
 */
package dev.allot.api.metrics;
