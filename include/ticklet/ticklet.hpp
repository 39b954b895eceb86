/* Ticklet for C++17: tasks, timers and defers from lambdas, whose destructors always run. It wraps
 * only what C++ makes better. Everything else is the C library's. The manual is docs/cpp.md. */
#ifndef TICKLET_TICKLET_HPP
#define TICKLET_TICKLET_HPP

#include "ticklet.h"

#if TK_BARE_METAL
#error "ticklet.hpp needs an operating system. On bare metal, C++ can use ticklet.h."
#endif

#include "cpp/allocator.hpp"
#include "cpp/bindings.hpp"
#include "cpp/duration.hpp"
#include "cpp/world.hpp"

#endif
