# Run in the folder that is to hold the libraries, with CPLUS_INCLUDE_PATH naming NVIDIA's headers.
# A definition that differs from its declaration there fails -Wmissing-declarations.
CXXFLAGS = -std=c++20 -O2 -fPIC -fno-semantic-interposition -Wall -Wextra -Werror -Wmissing-declarations
LINK = $(CXX) -shared -Wl,-soname,$@,-z,defs,-rpath,'$$ORIGIN' -o $@ $^

all: libcuda.so.1 libnvrtc.so.12 libcublas.so.12

libcuda.so.1: translate.o accesses.o context.o events.o memory.o modules.o settings.o threads.o
	$(LINK) -ldl
libnvrtc.so.12: nvrtc.o libcuda.so.1
	$(LINK)
libcublas.so.12: cublas.o libcuda.so.1
	$(LINK)

accesses.o: CXXFLAGS += -Wno-missing-declarations
cublas.o: CXXFLAGS += -O3 -mfma
nvrtc.o translate.o: CXXFLAGS += -O1
