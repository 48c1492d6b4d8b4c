#!/usr/bin/env bash
# Usage: make_bundle.sh FOLDER VERSION GLIBC_VERSION WRAPPER APP CLFFT
# Writes FOLDER/bundle, which needs only the host's C and C++ libraries, and FOLDER/app_info.xml.
#
# Every name in it ends with one tag, a hash of all the contents. BOINC never lets a name change its contents,
# and it puts the project's folder on LD_LIBRARY_PATH, where a library under its usual name would be taken by
# the GPU's driver too.
set -euo pipefail
export LC_ALL=C
here=$(dirname "$(realpath "$0")")
source=$here/../..
folder=$1 version=$2 glibc=$3 wrapper=$4 app=$5 clfft=$6
bundle=$folder/bundle

# The host's own: a driver may need newer ones than the build had.
host_libraries='^(ld-linux|lib(c|m|dl|pthread|gcc_s|stdc\+\+|OpenCL)\.so)'
# Linked from archives, or all in headers.
built_in_packages=(libcli11-dev libfftw3-dev libgsl-dev libssl-dev nlohmann-json3-dev opencl-clhpp-headers zlib1g-dev)

constant() { sed -En "s/.* $1 = \"?([^\";]*)\"?;/\1/p" "$source/common/protocol/names.hpp" | grep "${2-}"; }
platform=$(constant native_platform "^$(uname -m)")
version_num=$(constant app_version_num)
api_version=$(sed -n 's/.*BOINC_VERSION_STRING "\(.*\)"/\1/p' /usr/include/boinc/version.h)

mapfile -t libraries < <(ldd "$wrapper" "$app" "$clfft" |
  host=$host_libraries awk '$2 == "=>" && $1 !~ ENVIRON["host"] { print $3 }' | sort -u)
libraries+=("$clfft")

licenses() {
  local packages package library
  mapfile -t packages < <(
    printf '%s\n' "${built_in_packages[@]}"
    for library in "${libraries[@]}"; do
      dpkg-query --search "*/lib/${library##*/lib/}" | sed -n 's/^\([^ :]*\):.*/\1/p'
    done
  )
  echo "Pulsegrid $version is free software under the GNU GPL, version 3 or later. The project that gave you"
  echo "these files owes you their source. They hold the libraries below, as their distribution built them."
  printf '%s\n' "${packages[@]}" | sort -u | while read -r package; do
    dpkg-query --show --showformat '\n==== ${source:Package} ${source:Version} ====\n\n' "$package"
    cat "/usr/share/doc/$package/copyright"
  done
  tail -n +1 /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3}
}

# Points a program or library at the tagged copies beside it.
relink() {
  local needed
  patchelf --print-needed "$1" | while read -r needed; do
    [[ $needed =~ $host_libraries ]] || patchelf --replace-needed "$needed" "$needed$tag" "$1"
  done
  patchelf --set-rpath "\$ORIGIN" "$1"
}

# Prints a line of the format for each file, with its name, and a flag if it is the wrapper.
each_file() {
  local file flag
  for file in "$bundle"/*"$tag"*; do
    file=${file##*/} flag=
    if [ "$file" = "pulsegrid-wrapper$tag" ]; then flag='<main_program/>'; fi
    # shellcheck disable=SC2059
    printf "$1\n" "$file" "$flag"
  done
}

version_xml() {
  cat <<END
<version>
  <platform>$platform</platform>
  <version_num>$version_num</version_num>
  <api_version>$api_version</api_version>
  <min_glibc>$glibc</min_glibc>
$(each_file '  <file><physical_name>%s</physical_name>%s</file>')
</version>
END
}

# app_version PLAN_CLASS [GPU_TYPE]
app_version() {
  cat <<END
  <app_version>
    <app_name>pulsegrid</app_name>
    <version_num>$version_num</version_num>
    <platform>$platform</platform>
    <api_version>$api_version</api_version>
END
  if [ $# -eq 2 ]; then
    echo "    <plan_class>$1</plan_class>"
    echo "    <avg_ncpus>0.2</avg_ncpus>"
    echo "    <coproc><type>$2</type><count>1</count></coproc>"
  fi
  each_file '    <file_ref><file_name>%s</file_name>%s</file_ref>'
  echo "  </app_version>"
}

app_info_xml() {
  echo "<app_info>"
  echo "  <app><name>pulsegrid</name></app>"
  each_file '  <file_info><name>%s</name><executable/>%.0s</file_info>'
  app_version
  app_version opencl_nvidia NVIDIA
  app_version opencl_ati ATI
  app_version opencl_intel_gpu intel_gpu
  echo "</app_info>"
}

tag=__${version}_$({ licenses; patchelf --version; cat "$here"/*.sh "$wrapper" "$app" "${libraries[@]}"; } |
  sha256sum | cut -c 1-10)
rm -rf "$bundle"
mkdir -p "$bundle"
for library in "${libraries[@]}"; do
  name=$(basename "$library")$tag
  install -m 644 "$library" "$bundle/$name"
  patchelf --set-soname "$name" "$bundle/$name"
  relink "$bundle/$name"
done
strip --strip-all -o "$bundle/pulsegrid-wrapper$tag" "$wrapper"
# The app's symbols go with it, so that volunteers' crash reports name functions and lines.
cp "$app" "$folder/pulsegrid-app$tag"
"$here/split_symbols.sh" "$bundle" "$folder/pulsegrid-app$tag"
rm "$folder/pulsegrid-app$tag"
relink "$bundle/pulsegrid-wrapper$tag"
relink "$bundle/pulsegrid-app$tag"
licenses >"$bundle/licenses$tag.txt"
version_xml >"$bundle/version.xml"
app_info_xml >"$folder/app_info.xml"
