/**
 * What the web page and the simulator's report share: their scripts and styles, and the samples
 * behind their charts.
 */
package dev.allot.api.web;
