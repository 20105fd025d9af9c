// Package wirev1 is the code that protoc generates for version 1 of the plugin protocol.
// Generating it needs protoc, protoc-gen-go and protoc-gen-go-grpc on the path.
package wirev1

//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative percept_compute.proto percept_decoder.proto percept_generator.proto percept_graph.proto percept_observer.proto percept_plugin.proto
//go:generate protoc --include_imports --descriptor_set_out=../../../sdk/python/src/percept_observer/protocol.binpb percept_observer.proto
