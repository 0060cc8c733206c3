#ifndef IMAGE_BUILDER_COMMAND_H_
#define IMAGE_BUILDER_COMMAND_H_

// Runs `build-image` on the words that follow it, and answers the exit status.
int build_image_command(int argc, char **argv);

#endif  // IMAGE_BUILDER_COMMAND_H_
