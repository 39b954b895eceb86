/* `defer`. Each deferred call is a tie, so the core makes it if the task ends first. */
#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "host_call.h"
#include "script_task.h"

static void make_owed_call(tk_world *world, tk_resource *resource) {
    const tk_script_defer *owed = (const tk_script_defer *)resource;
    uint32_t *frame = tk_at(world, (tk_ref)owed->frame);
    tk_script *script = tk_script_of(world, frame);
    /* Clean-up must find that the walk has stopped, whichever way its task ended. */
    tk_cancel_pending(script, tk_top_frame(world, tk_at(world, (tk_ref)owed->owner)));
    (void)tk_run_alone(script, frame, NULL);
    tk_heap_give(world, resource);
}

static void describe_owed_call(const tk_world *world, const tk_resource *resource,
                               tk_state_visitor *out) {
    const tk_script_defer *owed = (const tk_script_defer *)resource;
    uint32_t *frame = tk_at(world, (tk_ref)owed->frame);
    tk_visit_field(out, "depth of a deferred call", owed->depth << 1 | owed->ends_block);
    tk_visit_frame(tk_script_of(world, frame), frame, out);
}

const tk_resource_kind tk_script_defer_kind = {"deferred call", make_owed_call, describe_owed_call};

tk_flow tk_run_defer(tk_run *run) {
    tk_world *world = run->world;
    uint32_t routine = tk_read16(run->pc + 2);
    const uint8_t *entry = tk_routine_at(&run->script->image, routine);
    tk_script_defer *owed =
        tk_heap_take(world, sizeof *owed + tk_frame_words(entry) * sizeof(uint32_t));
    if (!owed) {
        return tk_fail(run, TK_F_MEMORY);
    }
    uint32_t *frame = tk_frame_open(run->script, owed + 1, routine, TK_INFO_ROOT);
    tk_frame_pass(run->script, frame, run->frame, run->pc + 4);
    *owed = (tk_script_defer){.resource.kind = &tk_script_defer_kind,
                              .frame = tk_ref_of(world, frame),
                              .owner = tk_ref_of(world, tk_state_of_run(run)),
                              .depth = tk_frame_depth(run->frame),
                              .ends_block = run->pc[1] != 0};
    tk_list_append(world, &tk_record_of(run->self)->resources, &owed->resource.link);
    run->pc += 2 + tk_call_size(entry);
    return TK_FLOW_ON;
}

static tk_script_defer *last_owed_call(const tk_run *run) {
    tk_link *link = tk_list_last(run->world, tk_record_of(run->self)->resources);
    while (link && TK_CONTAINER(link, tk_resource, link)->kind != &tk_script_defer_kind) {
        link = tk_list_prev(run->world, link);
    }
    return link ? TK_CONTAINER(link, tk_script_defer, resource.link) : NULL;
}

tk_flow tk_run_deferred_calls(tk_run *run, bool one_block) {
    for (bool more = true; more && tk_go_on(run) == TK_FLOW_ON;) {
        tk_script_defer *owed = last_owed_call(run);
        if (!owed || owed->depth != tk_frame_depth(run->frame)) {
            break;
        }
        more = !(one_block && owed->ends_block);
        tk_list_remove(run->world, &owed->resource.link);
        make_owed_call(run->world, &owed->resource);
    }
    return tk_go_on(run);
}
