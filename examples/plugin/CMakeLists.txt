# A spec can name the .cpp files directly. This is for a plugin with more files or other libraries:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(my_plugins LANGUAGES CXX)

find_package(sbstlab 0.1 REQUIRED)

sbstlab_add_plugin(hill_climbing hill_climbing.cpp)
sbstlab_add_plugin(differential_evolution differential_evolution.cpp)
sbstlab_add_plugin(levy levy.cpp)
