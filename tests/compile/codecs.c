/* The varint and the CRC-32 that every file format uses, at the edges that no file reaches. */
#include "core/base/crc32.h"
#include "core/base/varint.h"
#include "support/cases.h"

TEST(a_varint_reads_back_at_each_size_and_not_when_cut_short) {
    for (unsigned bits = 1; bits <= 32; bits++) {
        uint8_t bytes[TK_VARINT_MAX_SIZE];
        uint32_t value = UINT32_MAX >> (32 - bits);
        size_t size = tk_varint_write(bytes, sizeof bytes, value);
        tk_varint number = tk_varint_read(bytes, size);
        assert_int_equal(size, (bits + 6) / 7);
        assert_true(number.valid && number.value == value && number.size == size);
        assert_false(tk_varint_read(bytes, size - 1).valid);
    }
}

TEST(a_varint_is_written_lowest_bits_first_and_only_where_there_is_room) {
    uint8_t bytes[3] = {0};
    assert_int_equal(tk_varint_write(bytes, 2, 624485), 3);
    assert_memory_equal(bytes, "\xE5\x8E\0", 3);
}

TEST(a_varint_of_over_32_bits_is_not_valid) {
    assert_false(tk_varint_read((const uint8_t *)"\x80\x80\x80\x80\x10", 5).valid);
    assert_false(tk_varint_read((const uint8_t *)"\x80\x80\x80\x80\x80\0", 6).valid);
}

TEST(the_crc_has_the_standard_check_value_when_taken_in_parts) {
    const uint8_t *digits = (const uint8_t *)"123456789";
    assert_int_equal(tk_crc32(tk_crc32(0, digits, 4), digits + 4, 5), 0xCBF43926);
}
