/* Plays the input as calls of the C API, in the library and in the naive model. Their traces must
 * be the same. */
#include "fuzz.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): the same game as the unit test, with other dice */
#include "unit/core/model.c"

static fuzz_input input;

/* Here the dice are a place in the input. Past its end, they are random. */
uint32_t roll(uint32_t *dice, uint32_t limit) {
    return fuzz_byte_at(input, (*dice)++) % limit;
}

void enlist_test(UNUSED const char *name, UNUSED CMUnitTestFunction test) {
}

void ignore_refusal(UNUSED tk_world *world, UNUSED tk_status status, UNUSED const char *message) {
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t rates[] = {2, 30, 50, 60, 144, 300, 1000};
    static trace expected, actual;
    input = (fuzz_input){data, size};
    expected.dice = 0;
    uint32_t rate = rates[roll(&expected.dice, COUNT_OF(rates))];
    tk_time start = 0 - roll(&expected.dice, 256) * 8;
    actual.dice = expected.dice;
    expected.length = actual.length = 0;
    play_naively(&expected);
    play_for_real(&actual, rate, start);
    compare(&expected, &actual, 0, rate);
    return 0;
}
