/* Ticklet: game logic that unfolds over time. This header brings in the whole runtime. */
#ifndef TICKLET_TICKLET_H
#define TICKLET_TICKLET_H

#include "base.h"
#include "binding.h"
#include "compiler.h"
#include "defer.h"
#include "duration.h"
#include "effect.h"
#include "event.h"
#include "group.h"
#include "hash.h"
#include "heap.h"
#include "input.h"
#include "interrupt.h"
#include "job.h"
#include "mailbox.h"
#include "pacer.h"
#include "random.h"
#include "scene.h"
#include "script.h"
#include "signal.h"
#include "snapshot.h"
#include "task.h"
#include "timer.h"
#include "typed.h"
#include "wait.h"
#include "world.h"

#endif
