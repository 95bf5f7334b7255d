// What Debian's libraries need in order to work from inside a wheel. Every stand-in links it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void NameBundledFile(const char* variable, const char* name) {
  Dl_info library;
  dladdr((void*)NameBundledFile, &library);
  const int folder_length = (int)(strrchr(library.dli_fname, '/') - library.dli_fname);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s/%s", folder_length, library.dli_fname, name);
  setenv(variable, path, 1);
}

// By default they would read the system's files, which may be missing or of other versions.
__attribute__((constructor)) static void UseBundledFiles(void) {
  NameBundledFile("FONTCONFIG_FILE", "fonts.conf");
  NameBundledFile("GDK_PIXBUF_MODULE_FILE", "loaders.cache");
  NameBundledFile("LIBHEIF_PLUGIN_PATH", "plugins");
}

// The body of every function of a stand-in.
void bocage_report_absent(const char* function) {
  fprintf(stderr, "bocage: %s was called, which the wheel leaves out\n", function);
  abort();
}

// A user's file can reach the following, so they refuse it.

// A TIFF that is compressed with JBIG.
void jbg_dec_init(void) {}
void jbg_dec_free(void) {}
int jbg_newlen(void) { return 0; }
int jbg_dec_in(void) { return -1; }
const char* jbg_strerror(void) { return "the wheel has no JBIG decoder"; }

// XML in an encoding that iconv does not know. ICU's version is part of its names.
void* UCNV_OPEN(const char* encoding, int* status) {
  (void)encoding;
  *status = 4;  // U_FILE_ACCESS_ERROR
  return NULL;
}
