// Package ports holds the interfaces between Percept's core and all that can be swapped: plugins,
// compute devices and stored data.
package ports
