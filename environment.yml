# All that builds and tests Bocage on a Linux other than Debian. docs/install.md has the commands.
name: bocage
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - cmake >=3.25
  - gcc
  - gxx
  - ninja
  - pkg-config

  - brotli
  - cli11 2.4.* # Later ones lay out the help anew.
  - expat
  - fmt
  - gdk-pixbuf
  - glib
  - libboost-devel
  - libgrpc >=1.80
  - libheif >=1.19
  - libhwy
  - libjpeg-turbo
  - libopencv 4.* headless*
  - libvips
  - libxml2-devel
  - nlohmann_json
  - onnxruntime-cpp * *cpu
  - prometheus-cpp
  - rocksdb >=11
  - spdlog >=1.15
  - yaml
  - zlib

  # For the tests.
  - cpp-httplib
  - curl
  - git
  - gmock
  - grpcio
  - grpcurl
  - gtest
  - jq
  - nodejs
  - numpy
  - pillow
  - pip
  - protobuf
  - pytest
  - scikit-learn
  - setuptools
  - wheel
