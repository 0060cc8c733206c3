// `fresnel build-image` without a VM around it, for the build to run on the host.
#include "image/builder/command.h"

int main(int argc, char **argv) { return build_image_command(argc - 1, argv + 1); }
