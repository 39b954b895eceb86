/* The entity workload on Boost.Context at its fastest: raw fcontext, with packed and staggered
 * 1 KiB stacks on huge pages. */
#include <boost/context/detail/fcontext.hpp>
#include <vector>

#include "swarm.h"

namespace {

using boost::context::detail::fcontext_t;
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

constexpr size_t stack_size = 1024;
constexpr size_t stack_stride = stack_size + 64;

/* The usual way: a loop resumes each task, and each task jumps back to it. */
struct through_loop {
    fcontext_t loop;

    void wait() {
        loop = jump_fcontext(loop, nullptr).fctx;
    }
    static through_loop start(transfer_t from, fcontext_t * /*slot*/) {
        return {from.fctx};
    }
    void first_wait() {
        wait();
    }

    static void frame(std::vector<fcontext_t> &contexts) {
        for (size_t i = 0; i + 1 < contexts.size(); i++) {
            contexts[i] = jump_fcontext(contexts[i], nullptr).fctx;
        }
    }
};

/* Half the jumps: each task resumes the next, which stores where the first one stopped. */
struct task_to_task {
    fcontext_t *slot;
    fcontext_t creator;

    static void store(transfer_t from) {
        *static_cast<fcontext_t *>(from.data) = from.fctx;
    }
    void wait() const {
        store(jump_fcontext(slot[1], slot));
    }
    static task_to_task start(transfer_t from, fcontext_t *slot) {
        return {slot, from.fctx};
    }
    void first_wait() const {
        store(jump_fcontext(creator, slot));
    }

    static void frame(std::vector<fcontext_t> &contexts) {
        store(jump_fcontext(contexts.front(), &contexts.back()));
    }
};

struct start_args {
    body *b;
    fcontext_t *slot;
};

template <typename Scheduler, int Kind> NOINLINE void nested(Scheduler &scheduler, body *b) {
    scheduler.wait();
    body_move(b, Kind);
}

template <typename Scheduler, int Kind> void task(transfer_t from) {
    auto args = *static_cast<start_args *>(from.data);
    Scheduler scheduler = Scheduler::start(from, args.slot);
    scheduler.first_wait();
    body_move(args.b, Kind);
    for (;;) {
        if constexpr (Kind < 2) {
            scheduler.wait();
            body_move(args.b, Kind);
        } else {
            nested<Scheduler, Kind>(scheduler, args.b);
        }
    }
}

struct boost_swarm {
    swarm all;
    char *stacks;
    std::vector<fcontext_t> contexts; /* and last, the host's */
};

template <typename Scheduler> void *open_boost(const bench_params *params) {
    constexpr void (*by_kind[])(transfer_t) = {task<Scheduler, 0>, task<Scheduler, 1>,
                                               task<Scheduler, 2>, task<Scheduler, 3>};
    auto *side = new boost_swarm{swarm_create(params),
                                 static_cast<char *>(bench_map(params->size * stack_stride)),
                                 std::vector<fcontext_t>(params->size + 1)};
    for (size_t i = 0; i < params->size; i++) {
        start_args args = {&side->all.bodies[i], &side->contexts[i]};
        fcontext_t fresh = make_fcontext(side->stacks + (i + 1) * stack_stride, stack_size,
                                         by_kind[side->all.kinds[i]]);
        side->contexts[i] = jump_fcontext(fresh, &args).fctx;
    }
    return side;
}

template <typename Scheduler> void run_boost(void *state) {
    auto *side = static_cast<boost_swarm *>(state);
    for (uint32_t frame = 0; frame < side->all.frames; frame++) {
        Scheduler::frame(side->contexts);
    }
}

uint64_t close_boost(void *state) {
    auto *side = static_cast<boost_swarm *>(state);
    bench_unmap(side->stacks, side->all.count * stack_stride);
    uint64_t answer = swarm_destroy(&side->all);
    delete side;
    return answer;
}

} // namespace

const bench_side swarm_boost = {"Boost.Context", open_boost<through_loop>, nullptr,
                                run_boost<through_loop>, close_boost};
const bench_side swarm_boost_chained = {"Boost.Context, task to task", open_boost<task_to_task>,
                                        nullptr, run_boost<task_to_task>, close_boost};
