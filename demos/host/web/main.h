/* Included before each demo's main.c, which then builds as it does for the desktop. */
#ifndef HOST_WEB_MAIN_H
#define HOST_WEB_MAIN_H

int host_demo_main(int argc, char **argv);
#define main host_demo_main

#endif
