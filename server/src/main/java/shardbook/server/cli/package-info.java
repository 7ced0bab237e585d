/// The command line, which the book uses from chapter 1 on.
///
/// `serve` and `demo` run a node. `load` and `search` are ordinary HTTP clients of one. `inspect`
/// reads a stopped node's files, `secure` makes a cluster's keys, and `simulate` runs the
/// simulator. Each ends with a plain message, never a stack trace, when the fault is one that its
/// user can mend.
@NullMarked
package shardbook.server.cli;

import org.jspecify.annotations.NullMarked;
