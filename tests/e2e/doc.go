// Package e2e tests the built program, as a user runs it.
package e2e
