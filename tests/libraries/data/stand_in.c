/* A driver of one device, whose every attribute is 1000 more than its number. */
#include <stdio.h>

int cuInit(unsigned flags) { return flags == 0 ? 0 : 1; }

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? 0 : 101;
}

int cuDeviceGetName(char* name, int size, int device) {
  snprintf(name, (size_t)size, "device %d", device);
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  *value = 1000 + attribute + device;
  return 0;
}

int cuDeviceGetFlavour(int* flavour, int device) {
  *flavour = 42 + device;
  return 0;
}
