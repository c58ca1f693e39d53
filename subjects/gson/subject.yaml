kind: java
summary: Gson 2.10.1 against 2.10
# The sha256 of the tarball is that of Debian's repacked one. A download is checked by its content.
release:
  url: https://github.com/google/gson/archive/refs/tags/gson-parent-2.10.1.tar.gz
  sha256: ee8d226848374c5cd0b3a0af7915eb96d5c977fdc84d34db1cfd7c8a5b66a345
  content:
    folder: gson/src
    sha256: 1dd4be9e53c2df4da474b023e562966fef720be6381f87c10be529d3d2263f98
classes: [gson/src/main/java, gson/src/main/java-templates]
tests: [gson/src/test/java, gson/src/test/resources]
# They need records, a built jar, or minutes.
exclude: ['*.Java17*', '*.OSGiTest', '*.PerformanceTest']
javac: --release 7
# Debian 12's libgoogle-gson-java. Elsewhere, name that release's jar with --set previous=FILE.
previous: /usr/share/java/gson-2.10.jar
