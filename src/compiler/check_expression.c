/* Values and their conversions. */
#include "checker.h"
#include "vm/arithmetic.h"
#include "vm/object.h"

void tk_replace_syntax(tk_syntax *node, const tk_syntax *with) {
    tk_syntax *next = node->next;
    tk_position at = node->at;
    *node = *with;
    node->next = next;
    node->at = at;
}

void tk_make_literal(tk_syntax *node, tk_type *type, int64_t value) {
    tk_replace_syntax(node, &(tk_syntax){.form = TK_FORM_LITERAL, .type = type, .value = value});
}

void tk_make_error(tk_checker *k, tk_syntax *node) {
    tk_replace_syntax(node, &(tk_syntax){.type = k->basic[TK_SORT_ERROR]});
}

void tk_wrap_syntax(tk_checker *k, tk_syntax *node, tk_form form, tk_type *type) {
    tk_syntax *inner = tk_new_syntax(k->c, TK_FORM_ERROR, node->at);
    tk_replace_syntax(inner, node);
    tk_replace_syntax(node, &(tk_syntax){.form = (uint8_t)form, .type = type, .a = inner});
}

int tk_conversion_cost(const tk_syntax *node, const tk_type *type) {
    tk_sort from = node->type->sort;
    if (node->type == type || from == TK_SORT_ERROR || type->sort == TK_SORT_ERROR) {
        return 0;
    }
    if (node->form == TK_FORM_ARRAY) {
        bool fits = type->sort == TK_SORT_ARRAY;
        TK_EACH_ITEM(item, node->list) {
            fits = fits && tk_conversion_cost(item, type->element) >= 0;
        }
        return fits ? 1 : -1;
    }
    bool takes_none = type->sort == TK_SORT_HANDLE || type->sort == TK_SORT_ROUTINE;
    return (from == TK_SORT_LONG && type->sort == TK_SORT_FIXED) ||
                   (from == TK_SORT_NONE && takes_none)
               ? 1
               : -1;
}

static const char *fix_for_mismatch(const tk_type *from, const tk_type *to) {
    bool is_number = from->sort == TK_SORT_LONG || from->sort == TK_SORT_FIXED;
    if (from->sort == TK_SORT_ROUTINE) {
        return "a SUB gives no value; make it a FUNCTION";
    }
    switch (to->sort) {
    case TK_SORT_LONG:
    case TK_SORT_FIXED:
        return from->sort == TK_SORT_FIXED    ? "make it whole with Int( ), Round( ) or Floor( )"
               : from->sort == TK_SORT_STRING ? "read the number with Val( )"
                                              : "give a number";
    case TK_SORT_BOOL:
        return is_number ? "compare it, as in n <> 0" : "compare it with = or <>";
    case TK_SORT_STRING:
        return is_number ? "write it as text with Str( ), or join it with &" : "give text in \" \"";
    case TK_SORT_DURATION:
        return "add a unit: ms, sec, jiffies or hz";
    case TK_SORT_ROUTINE:
        return "name a SUB that has no parameters";
    default:
        return "check the order of the values, and the declaration";
    }
}

void tk_convert(tk_checker *k, tk_syntax *node, tk_type *type, const char *what) {
    int cost = tk_conversion_cost(node, type);
    if (cost != 0 && node->form == TK_FORM_ARRAY && type->sort == TK_SORT_ARRAY) {
        TK_EACH_ITEM(item, node->list) {
            tk_convert(k, item, type->element, "each element");
        }
        node->type = type;
    } else if (cost < 0) {
        tk_error(k->c, node->at, TK_D_MISMATCH, what, tk_type_phrase(k, type),
                 tk_type_phrase(k, node->type), fix_for_mismatch(node->type, type));
        tk_make_error(k, node);
    } else if (cost == 0) {
        /* it is right already */
    } else if (node->form != TK_FORM_LITERAL) {
        tk_wrap_syntax(k, node, TK_FORM_CONVERT, type);
    } else if (tk_fits_fixed((int32_t)node->value)) {
        tk_make_literal(node, type, node->value * 65536); /* none is zero either way */
    } else {
        tk_error(k->c, node->at, TK_D_FIXED_RANGE);
        tk_make_error(k, node);
    }
}

void tk_convert_to_text(tk_checker *k, tk_syntax *node) {
    tk_type *string = k->basic[TK_SORT_STRING];
    if (!tk_is_numeric(node) && !tk_has_sort(node, TK_SORT_BOOL)) {
        tk_convert(k, node, string, "what is printed or joined");
    } else if (node->form == TK_FORM_LITERAL) {
        char text[TK_NUMBER_TEXT_SIZE];
        size_t length = tk_write_value(text, (uint32_t)node->value, node->type->sort);
        tk_make_literal(node, string, (int64_t)length);
        node->text = tk_arena_text(k->c, text, length);
    } else {
        tk_wrap_syntax(k, node, TK_FORM_CONVERT, string);
    }
}

static void check_literal(tk_checker *k, tk_syntax *node) {
    tk_word word = (tk_word)node->word;
    node->value = word == TK_WORD_TRUE ? 1 : node->value;
    node->type = k->basic[word == TK_WORD_LONG     ? TK_SORT_LONG
                          : word == TK_WORD_FIXED  ? TK_SORT_FIXED
                          : word == TK_WORD_STRING ? TK_SORT_STRING
                          : word == TK_WORD_NONE   ? TK_SORT_NONE
                                                   : TK_SORT_BOOL];
    if (node->value < INT32_MIN || node->value > INT32_MAX) {
        if (word == TK_WORD_FIXED) {
            tk_error(k->c, node->at, TK_D_FIXED_RANGE);
        } else {
            tk_error(k->c, node->at, TK_D_LONG_RANGE);
        }
        tk_make_error(k, node);
    }
}

static void check_array_literal(tk_checker *k, tk_syntax *node) {
    tk_type *element = k->basic[TK_SORT_NONE];
    TK_EACH_ITEM(item, node->list) {
        tk_check_value(k, item);
        bool is_wider = item->type->sort == TK_SORT_FIXED && element->sort == TK_SORT_LONG;
        element = element->sort == TK_SORT_NONE || is_wider ? item->type : element;
    }
    node->type = k->basic[TK_SORT_NONE];
    if (element->sort != TK_SORT_NONE) {
        tk_type *type = tk_array_of(k, element, 1, node->at);
        tk_convert(k, node, type, "this");
        node->type = type;
    }
}

/* An invalid constant stays as it is, to be a run-time error like any other. */
static void check_unit(tk_checker *k, tk_syntax *node) {
    tk_syntax *amount = node->a;
    tk_check_value(k, amount);
    if (!tk_is_numeric(amount)) {
        tk_convert(k, amount, k->basic[TK_SORT_LONG], "an amount of time");
    }
    if (node->word == TK_WORD_FRAMES) {
        tk_error(k->c, node->at, TK_D_MISMATCH, "this", "a duration", "a count of frames",
                 "only delay counts frames; use ms, sec, jiffies or hz");
    }
    node->type = k->basic[TK_SORT_DURATION];
    node->second = (uint32_t)(node->word - TK_WORD_JIFFIES + TK_UNIT_JIFFY) +
                   (tk_has_sort(amount, TK_SORT_FIXED) ? TK_UNIT_OF_FIXED : 0);
    tk_duration duration = tk_script_duration((int32_t)amount->value, node->second);
    if (amount->form == TK_FORM_LITERAL && tk_duration_valid(duration)) {
        tk_make_literal(node, node->type, duration.num);
        node->second = duration.den;
    }
}

/* In a value, the name of a SUB with no parameters stands for the SUB itself. */
static bool check_routine_name(tk_checker *k, tk_syntax *node) {
    const tk_symbol *symbol = node->form == TK_FORM_NAME ? node->atom->symbol : NULL;
    const tk_callee *callee = symbol && symbol->type ? symbol->callee : NULL;
    if (!callee || callee->count || callee->result->sort != TK_SORT_VOID) {
        return false;
    }
    tk_make_literal(node, k->basic[TK_SORT_ROUTINE], callee->index);
    return true;
}

void tk_check_expression(tk_checker *k, tk_syntax *node) {
    switch (node->form) {
    case TK_FORM_LITERAL:
        check_literal(k, node);
        break;
    case TK_FORM_NAME:
    case TK_FORM_MEMBER:
    case TK_FORM_APPLY:
        tk_check_reference(k, node);
        break;
    case TK_FORM_UNARY:
    case TK_FORM_BINARY:
        tk_check_operator(k, node);
        break;
    case TK_FORM_UNIT:
        check_unit(k, node);
        break;
    case TK_FORM_ARRAY:
        check_array_literal(k, node);
        break;
    case TK_FORM_SUBJECT:
        node->form = TK_FORM_VARIABLE;
        node->symbol = k->subject;
        node->type = k->subject->type;
        break;
    case TK_FORM_WAIT:
    case TK_FORM_START:
    case TK_FORM_DELAY:
    case TK_FORM_GATHER:
        tk_check_wait(k, node);
        break;
    default:
        tk_make_error(k, node);
    }
}

void tk_check_value(tk_checker *k, tk_syntax *node) {
    if (check_routine_name(k, node)) {
        return;
    }
    tk_check_expression(k, node);
    if (tk_has_sort(node, TK_SORT_VOID)) {
        tk_error(k->c, node->at, TK_D_NO_VALUE);
        tk_make_error(k, node);
    } else if (tk_is_waiting_call(node)) {
        tk_error(k->c, node->at, TK_D_NEEDS_WAIT, node->callee->definition->text);
    }
}

void tk_check_as(tk_checker *k, tk_syntax *node, tk_type *type, const char *what) {
    tk_check_value(k, node);
    tk_convert(k, node, type, what);
}
