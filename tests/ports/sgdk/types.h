/* A stand-in for SGDK's header of this name. It has the same clashes with the standard headers, so
 * a public header that includes one of those fails to compile. */
#ifndef TICKLET_TESTS_SGDK_TYPES_H
#define TICKLET_TESTS_SGDK_TYPES_H

typedef unsigned char bool;

#define NULL 0
#define int8_t char
#define int16_t short
#define int32_t long
#define uint8_t unsigned char
#define uint16_t unsigned short
#define uint32_t unsigned long
#define size_t unsigned long

#endif
