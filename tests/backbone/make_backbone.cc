// bocage_make_backbone DIR: writes a tiny backbone with random weights.
#include <cstdio>
#include <exception>

#include "tests/fixtures/tiny_backbone.h"

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  bocage::test::TinyBackbone().Save(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
