/* Finds a desync, and names it. The leader and the *suspect*, whose hash differs from the leader's,
 * both go back to that frame and take a state dump. No dump is sent whole. The leader asks for the
 * checksums of a span's slices, and then for those of the first slice that differs, until the bytes
 * themselves fit in a packet. So even a huge world takes only a few round trips. */
#include "desync.h"

#include <string.h>

#include "core/base/crc32.h"
#include "core/base/little_endian.h"
#include "ending.h"
#include "peer_link.h"
#include "replay/rollback_driver.h"
#include "replay/state_diff.h"

#define PROBE_SLICES 256
#define LONGEST_PLAIN_SPAN 1024

/* Bytes past a span, so that a number which begins in it can be read to its end. */
#define SPAN_OVERRUN 32

/* An inquiry that gets no further for this many time-outs settles for the frame. */
#define INQUIRY_PATIENCE 2

static void conclude_with_verdict(tk_match *match) {
    const tk_verdict *verdict = &match->inquiry.verdict;
    const tk_difference *difference = &verdict->difference;
    char object[TK_MESSAGE_SIZE];
    char suspect[sizeof "this spectator"];
    char change[TK_MESSAGE_SIZE];
    tk_name_differing_object(difference, object);
    tk_format(suspect, sizeof suspect,
              verdict->suspect == TK_SPECTATOR ? "this spectator" : "player %u",
              (unsigned)verdict->suspect);
    if (tk_same_text(difference->field, "exists")) {
        tk_format(change, sizeof change, "it %s for %s, but not for player %u",
                  difference->actual ? "exists" : "is missing", suspect, (unsigned)verdict->leader);
    } else {
        tk_format(change, sizeof change, "%s is %d for %s, and %d for player %u", difference->field,
                  (int)difference->actual, suspect, (int)difference->expected,
                  (unsigned)verdict->leader);
    }
    tk_match_conclude(match, TK_ENDING_DESYNC, "frame %u differs: %s%s",
                      (unsigned)difference->frame, object, change);
}

static void enter_inquiry_stage(tk_match *match, tk_inquiry_stage stage) {
    match->inquiry.stage = stage;
    match->inquiry.progress_ms = match->now_ms;
}

/* Goes back to the frame, and encodes its state. False after a refusal. */
static bool dump_differing_frame(tk_match *match) {
    tk_inquiry *inquiry = &match->inquiry;
    tk_buffer *encoded = &inquiry->encoded;
    if (tk_rollback_return_to(match->rollback, inquiry->verdict.difference.frame) != TK_OK) {
        return false;
    }
    match->frame = match->info.confirmed = tk_frame(match->world);
    if (!tk_state_dump_take(&inquiry->dump, match->world, NULL, false) ||
        !tk_state_dump_write(&inquiry->dump, encoded) || encoded->size > INT32_MAX / 2) {
        tk_refuse(match->world, TK_E_MALLOC, "tk_match_step");
        return false;
    }

    /* The count of objects would differ first, and hide the object that is the cause. */
    tk_reader rest = {encoded->bytes, encoded->size, false};
    inquiry->probe.objects = tk_fetch_number(&rest);
    memmove(encoded->bytes, rest.at, rest.left);
    encoded->size = rest.left;
    return true;
}

static void open_inquiry(tk_match *match, uint32_t partner) {
    tk_inquiry *inquiry = &match->inquiry;
    uint32_t checkpoint = match->verified + 1;
    uint32_t own = *tk_stream_at(&match->hashes, checkpoint);
    uint32_t theirs = *tk_stream_at(&match->their_hashes[partner], checkpoint);
    bool leads = tk_is_leading(match);
    inquiry->verdict = (tk_verdict){.leader = tk_leader(match),
                                    .suspect = leads ? partner : match->me,
                                    .difference = {.frame = checkpoint * match->terms.hash_every,
                                                   .field = "tk_hash",
                                                   .expected = leads ? own : theirs,
                                                   .actual = leads ? theirs : own}};
    inquiry->probe.frame = inquiry->verdict.difference.frame;
    if (tk_is_watching(match)) {
        conclude_with_verdict(match); /* the host's world may be long past that frame */
    } else if (!leads) {
        enter_inquiry_stage(match, TK_INQUIRY_AWAITED);
    } else {
        enter_inquiry_stage(match,
                            dump_differing_frame(match) ? TK_INQUIRY_PROBING : TK_INQUIRY_TELLING);
        inquiry->probe.span = (uint32_t)inquiry->encoded.size + 1;
    }
}

/* A checkpoint is compared only when every partner's hash is in, so the first to differ is found.
 */
static void compare_hashes(tk_match *match) {
    while (match->verified < match->hashes.have) {
        uint32_t next = match->verified + 1;
        uint32_t differs = TK_UNKNOWN_PLAYER;
        for (uint32_t player = match->terms.players; player-- > 0;) {
            const tk_stream *theirs = &match->their_hashes[player];
            if (!tk_is_partner(match, player)) {
                continue;
            }
            if (theirs->have < next) {
                return;
            }
            differs = *tk_stream_at(theirs, next) != *tk_stream_at(&match->hashes, next) ? player
                                                                                         : differs;
        }
        if (differs != TK_UNKNOWN_PLAYER) {
            open_inquiry(match, differs);
            return;
        }
        match->verified = next;

        /* A player who becomes a partner later sends its hashes from here on. */
        for (uint32_t player = 0; player < match->terms.players; player++) {
            match->their_hashes[player].have = tk_later(match->their_hashes[player].have, next);
        }
    }
}

/* As much of that part of this machine's dump as there is. */
static tk_reader part_of_dump(const tk_inquiry *inquiry, size_t offset, size_t size) {
    offset = offset < inquiry->encoded.size ? offset : inquiry->encoded.size;
    size_t left = inquiry->encoded.size - offset;
    return (tk_reader){inquiry->encoded.bytes + offset, size < left ? size : left, false};
}

static uint32_t slice_size(const tk_probe *probe) {
    return (probe->span + PROBE_SLICES - 1) / PROBE_SLICES;
}

static uint32_t slice_checksum(const tk_inquiry *inquiry, size_t slice) {
    size_t size = slice_size(&inquiry->probe);
    tk_reader part = part_of_dump(inquiry, inquiry->probe.offset + slice * size, size);
    return tk_crc32(0, part.at, part.left);
}

/* The suspect's dump is the same as the leader's up to the sample, and is read no further than the
 * first difference. So the two parts together stand in for it. */
static void compare_with_sample(tk_match *match) {
    tk_inquiry *inquiry = &match->inquiry;
    tk_reader shared = part_of_dump(inquiry, 0, inquiry->probe.offset);
    tk_buffer theirs = {0};
    tk_difference found = {0};
    if (tk_buffer_reserve(&theirs, TK_VARINT_MAX_SIZE + shared.left + inquiry->probe.size)) {
        tk_emit_number(&theirs, inquiry->probe.objects);
        tk_emit_bytes(&theirs, shared.at, shared.left);
        tk_emit_bytes(&theirs, inquiry->sample, inquiry->probe.size);
        if (!tk_state_dump_matches(&inquiry->dump, NULL,
                                   (tk_reader){theirs.bytes, theirs.size, false}, &found)) {
            uint32_t own = found.actual;
            found.actual = found.expected;
            found.expected = own;
            found.frame = inquiry->probe.frame;
            inquiry->verdict.difference = found;
        }
    } else {
        tk_refuse(match->world, TK_E_MALLOC, "tk_match_step");
    }
    tk_buffer_free(&theirs);
    enter_inquiry_stage(match, TK_INQUIRY_TELLING);
}

static bool is_out_of_patience(const tk_match *match, uint32_t time_outs) {
    return tk_ms_since(match, match->inquiry.progress_ms) / time_outs >= match->def.timeout_ms;
}

static void lead_inquiry(tk_match *match) {
    tk_inquiry *inquiry = &match->inquiry;
    bool overdue = is_out_of_patience(match, INQUIRY_PATIENCE);
    if (inquiry->stage == TK_INQUIRY_COMPARING) {
        compare_with_sample(match);
    } else if (inquiry->stage == TK_INQUIRY_PROBING) {
        if (overdue || !tk_link_of_player(match, inquiry->verdict.suspect)) {
            enter_inquiry_stage(match, TK_INQUIRY_TELLING);
        }
    } else if (overdue || tk_count_links(match, false) + tk_count_links(match, true) == 0) {
        conclude_with_verdict(match);
    }
}

/* A follower waits longer than its leader, who may still have a verdict to give. */
static void follow_inquiry(tk_match *match) {
    tk_inquiry *inquiry = &match->inquiry;
    bool must_dump = inquiry->stage == TK_INQUIRY_ANSWERING && !inquiry->encoded.bytes;
    if ((must_dump && !dump_differing_frame(match)) ||
        is_out_of_patience(match, 2 * INQUIRY_PATIENCE) ||
        !tk_link_of_player(match, inquiry->verdict.leader)) {
        conclude_with_verdict(match);
    }
}

void tk_review_hashes(tk_match *match) {
    if (match->inquiry.stage == TK_INQUIRY_NONE) {
        compare_hashes(match);
    } else if (match->inquiry.stage >= TK_INQUIRY_PROBING) {
        lead_inquiry(match);
    } else {
        follow_inquiry(match);
    }
}

bool tk_inquiry_concerns(const tk_match *match, const tk_peer_link *link) {
    const tk_inquiry *inquiry = &match->inquiry;
    return inquiry->stage == TK_INQUIRY_TELLING ||
           (inquiry->stage == TK_INQUIRY_PROBING && link->player == inquiry->verdict.suspect) ||
           (inquiry->stage == TK_INQUIRY_ANSWERING && inquiry->encoded.bytes &&
            link->player == inquiry->verdict.leader);
}

static void write_sample(tk_inquiry *inquiry, tk_probe *sample) {
    tk_writer out = {inquiry->sample, sizeof inquiry->sample, 0};
    if (sample->span <= LONGEST_PLAIN_SPAN) {
        tk_reader part = part_of_dump(inquiry, sample->offset, sample->span + SPAN_OVERRUN);
        tk_emit_bytes(&out, part.at, part.left);
    } else {
        for (size_t slice = 0; slice < PROBE_SLICES; slice++) {
            tk_emit_word(&out, slice_checksum(inquiry, slice));
        }
    }
    sample->bytes = out.bytes;
    sample->size = (uint32_t)out.size;
}

void tk_write_inquiry(tk_match *match, tk_message *message) {
    tk_inquiry *inquiry = &match->inquiry;
    if (inquiry->stage == TK_INQUIRY_TELLING) {
        message->kind = TK_PACKET_VERDICT;
        message->verdict = inquiry->verdict;
        return;
    }
    message->kind = inquiry->stage == TK_INQUIRY_ANSWERING ? TK_PACKET_SAMPLE : TK_PACKET_PROBE;
    message->probe = inquiry->probe;
    if (message->kind == TK_PACKET_SAMPLE) {
        write_sample(inquiry, &message->probe);
    }
}

/* A follower answers only about a desync that it has seen for itself. */
static tk_fate read_probe(tk_match *match, const tk_probe *probe) {
    tk_inquiry *inquiry = &match->inquiry;
    bool narrower = inquiry->stage == TK_INQUIRY_ANSWERING && probe->span < inquiry->probe.span;
    if (probe->frame != inquiry->probe.frame ||
        (inquiry->stage != TK_INQUIRY_AWAITED && !narrower)) {
        return TK_FATE_STALE;
    }
    inquiry->probe.offset = probe->offset;
    inquiry->probe.span = probe->span;
    enter_inquiry_stage(match, TK_INQUIRY_ANSWERING);
    return TK_FATE_ACCEPTED;
}

static tk_fate read_sample(tk_match *match, const tk_probe *sample) {
    tk_inquiry *inquiry = &match->inquiry;
    tk_probe *probe = &inquiry->probe;
    if (inquiry->stage != TK_INQUIRY_PROBING || sample->frame != probe->frame ||
        sample->offset != probe->offset || sample->span != probe->span) {
        return TK_FATE_STALE;
    }
    if (probe->span <= LONGEST_PLAIN_SPAN) {
        memcpy(inquiry->sample, sample->bytes, sample->size);
        probe->size = sample->size;
        probe->objects = sample->objects;
        enter_inquiry_stage(match, TK_INQUIRY_COMPARING);
        return TK_FATE_ACCEPTED;
    }
    if (sample->size != PROBE_SLICES * sizeof(uint32_t)) {
        return TK_FATE_GARBLED;
    }
    uint32_t slice = 0;
    while (slice < PROBE_SLICES - 1 &&
           tk_read32(sample->bytes + slice * sizeof(uint32_t)) == slice_checksum(inquiry, slice)) {
        slice++;
    }
    probe->span = slice_size(probe);
    probe->offset += slice * probe->span;
    enter_inquiry_stage(match, TK_INQUIRY_PROBING);
    return TK_FATE_ACCEPTED;
}

tk_fate tk_read_inquiry(tk_match *match, const tk_peer_link *link, const tk_message *message) {
    if (message->kind == TK_PACKET_SAMPLE) {
        bool asked = link->player == match->inquiry.verdict.suspect;
        return asked ? read_sample(match, &message->probe) : TK_FATE_STALE;
    }
    if (link->player != tk_leader(match)) {
        return TK_FATE_STALE;
    }
    if (message->kind == TK_PACKET_PROBE) {
        return read_probe(match, &message->probe);
    }
    match->inquiry.verdict = message->verdict;
    conclude_with_verdict(match);
    return TK_FATE_ACCEPTED;
}
