/* Every case is of this release. */
#define DEMO_VERSION 12090
