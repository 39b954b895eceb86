/* Reads variables, elements and fields, and writes them as text. */
#include "value.h"

#include <stdio.h>
#include <string.h>

#include "vm/map.h"

/* How much of the text an array's or a record's contents may fill. */
#define PREVIEW_LENGTH 100

void tk_dbg_append(tk_dbg_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
    int added = vsnprintf(text->bytes + text->length, text->room - text->length, format, arguments);
    va_end(arguments);
    text->length += added > 0 ? (size_t)added : 0;
    if (text->length >= text->room) {
        text->length = text->room - 1;
        memcpy(text->bytes + text->room - sizeof "...", "...", sizeof "...");
    }
}

static tk_dbg_value value_at(const tk_dbg_program *program, tk_sym_type type, const uint32_t *at) {
    tk_dbg_value value = {.type = type, .words = {at[0]}};
    if (type.kind == TK_VALUE_STRING) {
        value.text = tk_text_of(program->script, at[0]);
    } else if (type.kind != TK_KIND_OBJECT && tk_words_of(&type) == 2) {
        value.words[1] = at[1];
    }
    return value;
}

tk_dbg_value tk_dbg_read_global(const tk_dbg_program *program, const tk_sym_variable *global) {
    const tk_script *script = program->script;
    return value_at(program, global->type,
                    (tk_is_reference(&global->type) ? script->global_refs : script->global_words) +
                        global->slot);
}

tk_dbg_value tk_dbg_read_local(const tk_dbg_call *call, const tk_sym_variable *local) {
    return value_at(call->program, local->type,
                    tk_is_reference(&local->type) ? tk_frame_ref(call->frame, local->slot)
                                                  : call->frame + local->slot);
}

const tk_sym_variable *tk_dbg_next_local(const tk_dbg_call *call, uint32_t *index) {
    if (!call->has_registers || !call->program->has_symbols) {
        return NULL;
    }
    const tk_sym_program *symbols = &call->program->symbols;
    const tk_sym_routine *routine = &symbols->routines[call->routine];
    uint32_t offset = call->position - tk_code_start_of(symbols, routine->index);
    while (!(routine->flags & TK_SYMBOL_ROUTINE_HIDDEN) && *index < routine->local_count) {
        const tk_sym_local *local = &routine->locals[(*index)++];
        if (local->start <= offset && offset < local->end &&
            *tk_present_name(&local->variable.names)) {
            return &local->variable;
        }
    }
    return NULL;
}

static const tk_sym_enum *enum_of(const tk_dbg_program *program, const tk_sym_type *type) {
    return type->kind == TK_VALUE_LONG && type->index ? &program->symbols.enums[type->index - 1]
                                                      : NULL;
}

const char *tk_dbg_member_name(const tk_dbg_program *program, const tk_dbg_value *value) {
    const tk_sym_enum *type = enum_of(program, &value->type);
    return type && value->words[0] < type->member_count
               ? tk_present_name(&type->members[value->words[0]].names)
               : NULL;
}

static tk_dbg_shape shape_of_type(const tk_dbg_program *program, const tk_sym_type *type) {
    if (type->kind != TK_KIND_OBJECT) {
        return TK_DBG_SCALAR;
    }
    uint8_t shape = tk_type_at(&program->bytecode, type->index)[TK_TYPE_SHAPE];
    if (shape != TK_SHAPE_RECORD) {
        return TK_DBG_ARRAY;
    }
    const char *name = tk_present_name(&program->symbols.types[type->index].names);
    return strcmp(name, TK_MAP_TYPE_NAME) == 0 && tk_has_map_layout(&program->bytecode, type->index)
               ? TK_DBG_MAP
               : TK_DBG_RECORD;
}

tk_dbg_shape tk_dbg_shape_of(const tk_dbg_program *program, const tk_dbg_value *value) {
    return value->words[0] ? shape_of_type(program, &value->type) : TK_DBG_SCALAR;
}

static tk_object *object_of(const tk_dbg_program *program, const tk_dbg_value *value) {
    return tk_object_at(program->script->world, value->words[0]);
}

static tk_sym_type type_of_map_part(const tk_dbg_program *program, const tk_sym_type *map,
                                    size_t slot) {
    return (tk_sym_type){.kind = TK_KIND_OBJECT,
                         .index = (uint16_t)tk_map_part_type(&program->bytecode, map->index, slot)};
}

static tk_dbg_value map_part(const tk_dbg_program *program, const tk_dbg_value *map, size_t slot) {
    return value_at(program, type_of_map_part(program, &map->type, slot),
                    tk_slots_of(object_of(program, map)) + slot);
}

static tk_dbg_value map_item(const tk_dbg_program *program, const tk_dbg_value *map, size_t slot,
                             uint32_t index) {
    tk_dbg_value part = map_part(program, map, slot);
    return tk_dbg_child(program, &part, index);
}

/* A damaged save can give a map's arrays different lengths. */
static uint32_t count_entries(const tk_dbg_program *program, const tk_dbg_value *map) {
    uint32_t count = UINT32_MAX;
    for (size_t slot = TK_MAP_KEYS; slot <= TK_MAP_STAMPS; slot++) {
        tk_dbg_value part = map_part(program, map, slot);
        uint32_t length = tk_dbg_child_count(program, &part);
        count = length < count ? length : count;
    }
    return count;
}

bool tk_dbg_is_gap(const tk_dbg_program *program, const tk_dbg_value *value, uint32_t index) {
    return tk_dbg_shape_of(program, value) == TK_DBG_MAP &&
           (map_item(program, value, TK_MAP_STAMPS, index).words[0] & 1);
}

tk_dbg_value tk_dbg_key(const tk_dbg_program *program, const tk_dbg_value *map, uint32_t index) {
    return map_item(program, map, TK_MAP_KEYS, index);
}

uint32_t tk_dbg_length(const tk_dbg_program *program, const tk_dbg_value *value) {
    return tk_dbg_shape_of(program, value) == TK_DBG_MAP
               ? tk_slots_of(object_of(program, value))[TK_MAP_COUNT]
               : tk_dbg_child_count(program, value);
}

uint32_t tk_dbg_child_count(const tk_dbg_program *program, const tk_dbg_value *value) {
    tk_dbg_shape shape = tk_dbg_shape_of(program, value);
    if (shape == TK_DBG_MAP) {
        return count_entries(program, value);
    }
    return shape == TK_DBG_SCALAR   ? 0
           : shape == TK_DBG_RECORD ? program->symbols.types[value->type.index].field_count
                                    : object_of(program, value)->length;
}

tk_dbg_value tk_dbg_child(const tk_dbg_program *program, const tk_dbg_value *value,
                          uint32_t index) {
    TK_ASSERT(index < tk_dbg_child_count(program, value));
    const tk_sym_object *type = &program->symbols.types[value->type.index];
    tk_object *object = object_of(program, value);
    if (tk_dbg_shape_of(program, value) == TK_DBG_MAP) {
        return map_item(program, value, TK_MAP_VALUES, index);
    }
    if (tk_dbg_shape_of(program, value) == TK_DBG_RECORD) {
        const tk_sym_variable *field = &type->fields[index];
        const uint8_t *entry = tk_type_at(&program->bytecode, value->type.index);
        uint32_t first =
            tk_is_reference(&field->type) ? 0 : tk_record_refs(&program->bytecode, entry);
        return value_at(program, field->type, tk_slots_of(object) + first + field->slot);
    }
    return value_at(program, type->element,
                    tk_items_of(program->script->world, object) +
                        (size_t)index * tk_words_of(&type->element));
}

const char *tk_dbg_field_name(const tk_dbg_program *program, const tk_dbg_value *record,
                              uint32_t index) {
    return tk_present_name(&program->symbols.types[record->type.index].fields[index].names);
}

void tk_dbg_write_child_name(tk_dbg_text *out, const tk_dbg_program *program,
                             const tk_dbg_value *parent, uint32_t index) {
    if (tk_dbg_shape_of(program, parent) == TK_DBG_RECORD) {
        tk_dbg_append(out, "%s", tk_dbg_field_name(program, parent, index));
    } else if (tk_dbg_shape_of(program, parent) == TK_DBG_MAP) {
        tk_dbg_value key = tk_dbg_key(program, parent, index);
        tk_dbg_write_value(out, program, &key);
    } else {
        tk_dbg_append(out, "%lu", (unsigned long)index);
    }
}

void tk_dbg_write_type(tk_dbg_text *out, const tk_dbg_program *program, const tk_sym_type *type) {
    static const char *const names[] = {"none",   "long",     "fixed", "bool",
                                        "string", "duration", "",      "routine"};
    tk_dbg_shape shape = shape_of_type(program, type);
    if (enum_of(program, type)) {
        tk_dbg_append(out, "%s", tk_present_name(&enum_of(program, type)->names));
    } else if (shape == TK_DBG_RECORD) {
        tk_dbg_append(out, "%s", tk_present_name(&program->symbols.types[type->index].names));
    } else if (shape == TK_DBG_MAP) {
        for (size_t slot = TK_MAP_KEYS; slot <= TK_MAP_VALUES; slot++) {
            uint16_t part = type_of_map_part(program, type, slot).index;
            tk_dbg_append(out, slot == TK_MAP_KEYS ? "map(" : ", ");
            tk_dbg_write_type(out, program, &program->symbols.types[part].element);
        }
        tk_dbg_append(out, ")");
    } else if (shape == TK_DBG_ARRAY) {
        tk_dbg_write_type(out, program, &program->symbols.types[type->index].element);
        tk_dbg_append(out, "()");
    } else {
        tk_dbg_append(out, "%s", type->kind == TK_VALUE_HANDLE ? type->handle : names[type->kind]);
    }
}

/* A control character is shown by its number, since it could not stand in a script's string. */
static void write_string(tk_dbg_text *out, tk_text text) {
    tk_dbg_append(out, "\"");
    for (uint32_t i = 0; i < text.length && out->length + 1 < out->room; i++) {
        if ((unsigned char)text.bytes[i] < ' ') {
            tk_dbg_append(out, "\" & Chr(%d) & \"", text.bytes[i]);
        } else {
            tk_dbg_append(out, "%c%s", text.bytes[i], text.bytes[i] == '"' ? "\"" : "");
        }
    }
    tk_dbg_append(out, "\"");
}

static void write_duration(tk_dbg_text *out, tk_duration duration) {
    unsigned long long den = duration.den ? duration.den : 1;
    unsigned long long thousandths = duration.num * 1000ULL;
    unsigned long long per_second = den * TK_JIFFIES_PER_SECOND;
    if (duration.num % per_second == 0) {
        tk_dbg_append(out, "%llu sec", duration.num / per_second);
    } else if (thousandths % per_second == 0) {
        tk_dbg_append(out, "%llu ms", thousandths / per_second);
    } else if (duration.num % den == 0) {
        tk_dbg_append(out, "%llu jiffies", duration.num / den);
    } else {
        tk_dbg_append(out, "%lu/%llu jiffies", (unsigned long)duration.num, den);
    }
}

static void write_handle(tk_dbg_text *out, const tk_world *world, const tk_dbg_value *handle) {
    tk_dbg_append(out, "%s #%lu", handle->type.handle, (unsigned long)handle->words[0]);
    if (strcmp(handle->type.handle, "task") == 0) {
        const char *name = tk_task_get(world, (tk_task){handle->words[0], handle->words[1]}).name;
        tk_dbg_append(out, " (%s)", *name ? name : "ended");
    }
}

static void write_children(tk_dbg_text *out, const tk_dbg_program *program,
                           const tk_dbg_value *value) {
    bool has_names = tk_dbg_shape_of(program, value) != TK_DBG_ARRAY;
    const char *separator = "";
    tk_dbg_append(out, has_names ? "{" : "[");
    for (uint32_t i = 0; i < tk_dbg_child_count(program, value); i++) {
        if (tk_dbg_is_gap(program, value, i)) {
            continue;
        }
        tk_dbg_value child = tk_dbg_child(program, value, i);
        tk_dbg_append(out, "%s", separator);
        separator = ", ";
        if (out->length > PREVIEW_LENGTH || out->length + 1 == out->room) {
            tk_dbg_append(out, "...");
            break;
        }
        if (has_names) {
            tk_dbg_write_child_name(out, program, value, i);
            tk_dbg_append(out, ": ");
        }
        tk_dbg_write_value(out, program, &child);
    }
    tk_dbg_append(out, has_names ? "}" : "]");
}

void tk_dbg_write_value(tk_dbg_text *out, const tk_dbg_program *program,
                        const tk_dbg_value *value) {
    uint8_t kind = value->type.kind;
    uint32_t word = value->words[0];
    if (tk_dbg_member_name(program, value)) {
        tk_dbg_append(out, "%s", tk_dbg_member_name(program, value));
    } else if (kind == TK_VALUE_LONG || kind == TK_VALUE_FIXED || kind == TK_VALUE_BOOL) {
        char number[TK_NUMBER_TEXT_SIZE];
        tk_dbg_append(out, "%.*s", (int)tk_format_value(number, word, kind), number);
    } else if (kind == TK_VALUE_STRING) {
        write_string(out, value->text);
    } else if (kind == TK_VALUE_DURATION) {
        write_duration(out, (tk_duration){word, value->words[1]});
    } else if (kind == TK_VALUE_HANDLE && value->words[1]) {
        write_handle(out, program->script->world, value);
    } else if (kind == TK_KIND_ROUTINE && word && word < tk_routine_count(&program->bytecode)) {
        tk_dbg_append(out, "%s", tk_routine_name(&program->bytecode, word));
    } else if (kind == TK_KIND_OBJECT && word) {
        write_children(out, program, value);
    } else {
        tk_dbg_append(out, "none");
    }
}

static uint64_t mix_into(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9E3779B97F4A7C15ULL;
    return (hash ^ hash >> 29) + 1;
}

uint64_t tk_dbg_hash_value(const tk_dbg_program *program, const tk_dbg_value *value) {
    if (!tk_is_reference(&value->type)) {
        return (uint64_t)value->words[1] << 32 | value->words[0];
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < value->text.length; i++) {
        hash = mix_into(hash, (unsigned char)value->text.bytes[i]);
    }
    for (uint32_t i = 0, count = tk_dbg_child_count(program, value); i < count; i++) {
        if (tk_dbg_is_gap(program, value, i)) {
            continue;
        }
        if (tk_dbg_shape_of(program, value) == TK_DBG_MAP) {
            tk_dbg_value key = tk_dbg_key(program, value, i);
            hash = mix_into(hash, tk_dbg_hash_value(program, &key));
        }
        tk_dbg_value child = tk_dbg_child(program, value, i);
        hash = mix_into(hash, tk_dbg_hash_value(program, &child));
    }
    return hash;
}
