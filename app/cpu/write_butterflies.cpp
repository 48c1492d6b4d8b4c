// A build step: writes the butterflies that pass_inl.hpp includes to the file named by its argument.

#include <fmt/os.h>

#include "app/cpu/radices.hpp"
#include "app/transform/butterfly_writer.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): an exception rightly fails the build.
  if (argc != 2) return 1;
  auto file = fmt::output_file(argv[1]);
  file.print("#pragma GCC system_header\n");
  for (const int radix : pulsegrid::cpu_radices) {
    file.print("HWY_INLINE void butterfly(real (&re)[{0}], real (&im)[{0}], real wr, real wi) {{\n{1}}}\n",
               radix, pulsegrid::write_butterfly({.radix = radix, .twiddled = true}));
  }
}
