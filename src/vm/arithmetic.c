/* Converts a script's amount and unit to a duration. */
#include "arithmetic.h"

#include "core/base/duration.h"

tk_duration tk_script_duration(int32_t amount, unsigned unit) {
    if (unit < TK_UNIT_OF_FIXED) {
        return tk_duration_of(amount, (tk_unit)unit);
    }
    if (amount < 0) {
        return TK_JIFFIES(-1);
    }
    uint32_t bits = (uint32_t)amount;
    uint32_t thousandths = (bits >> 16) * 1000 + (((bits & 0xFFFF) * 1000 + 0x8000) >> 16);
    switch (unit - TK_UNIT_OF_FIXED) {
    case TK_UNIT_JIFFY:
        return (tk_duration){thousandths, 1000};
    case TK_UNIT_MS:
        return (tk_duration){thousandths * 3, 10000};
    case TK_UNIT_SEC:
        return TK_MS(thousandths);
    case TK_UNIT_HZ:
        return TK_HZ_RATIO(thousandths, 1000);
    default:
        return TK_HZ(thousandths);
    }
}
