# cmake -D FILES=... -D OUTPUT=... -P embed.cmake writes the definition of Assets().
set(type.css "text/css; charset=utf-8")
set(type.html "text/html; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.json "application/json")
set(type.svg "image/svg+xml")

foreach(file IN LISTS FILES)
  cmake_path(GET file EXTENSION LAST_ONLY extension)
  string(REGEX REPLACE "^web/" "" path ${file})
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND assets "      {\"/${path}\", \"${type${extension}}\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(
  WRITE ${OUTPUT}
  "#include \"console/assets.h\"

std::span<const bocage::console::Asset> bocage::console::Assets() {
  static constexpr Asset kAssets[] = {
${assets}  };
  return kAssets;
}
")
