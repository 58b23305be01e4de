/**
 * Events, shared by the load generator, the benchmarks and the filter lab. A {@link
 * dev.unecho.loadgen.workload.Workload} says which key occurs at each tick, a {@link
 * dev.unecho.loadgen.workload.KeyShape} spells that key, and {@link
 * dev.unecho.loadgen.workload.Truth} knows the right verdict. A {@link
 * dev.unecho.loadgen.workload.Trace} takes both the order and the spelling from a file.
 */
@NullMarked
package dev.unecho.loadgen.workload;

import org.jspecify.annotations.NullMarked;
