/* A small formatter, since the runtime has no libc. */
#include "format.h"

#include "assertion.h"

/* A long name must not push the cause out of its message. */
#define LONGEST_STRING (TK_MESSAGE_SIZE * 3 / 8)

typedef struct text_sink {
    char *at, *last;
} text_sink;

static void put_char(text_sink *sink, char c) {
    if (sink->at < sink->last) {
        *sink->at++ = c;
    }
}

static void put_string(text_sink *sink, const char *string) {
    size_t length = 0;
    while (string[length] && length < LONGEST_STRING) {
        length++;
    }
    while (length > 0 && ((unsigned char)string[length] & 0xC0) == 0x80) {
        length--; /* never cut a UTF-8 character in two */
    }
    for (size_t i = 0; i < length; i++) {
        put_char(sink, string[i]);
    }
}

static void put_number(text_sink *sink, size_t number) {
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    while (count) {
        put_char(sink, digits[--count]);
    }
}

void tk_format_list(char *text, size_t capacity, const char *format, va_list *arguments) {
    TK_ASSERT(capacity > 0);
    text_sink sink = {text, text + capacity - 1};
    /* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the caller has started the list */
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            put_char(&sink, *format);
        } else if (*format == 's') {
            put_string(&sink, va_arg(*arguments, const char *));
        } else if (*format == 'd') {
            int number = va_arg(*arguments, int);
            if (number < 0) {
                put_char(&sink, '-');
            }
            put_number(&sink, number < 0 ? 0U - (unsigned)number : (unsigned)number);
        } else if (*format == 'u') {
            put_number(&sink, va_arg(*arguments, unsigned));
        } else {
            put_number(&sink, va_arg(*arguments, size_t));
            format += *format == 'z';
        }
    }
    /* NOLINTEND(clang-analyzer-valist.Uninitialized) */
    *sink.at = '\0';
}

void tk_format(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(text, capacity, format, &arguments);
    va_end(arguments);
}
