/* Encodes the bytecode's symbols, whose layout docs/bytecode.md gives. It runs once the other
 * sections are complete, and adds nothing to them, so the symbols never affect the fingerprint. */
#include "generator.h"

static void write_names(tk_writer *out, const char *name, const tk_ast *was) {
    tk_emit_number(out, 1 + tk_count_items(was));
    tk_emit_text(out, name);
    for (; was; was = was->next) {
        tk_emit_text(out, was->text);
    }
}

static void write_type(tk_writer *out, const tk_type *type) {
    TK_ASSERT(type->kind < TK_TY_NONE);
    tk_emit_number(out, type->kind == TK_TY_ENUM ? TK_SYMBOL_ENUM : tk_value_kind_of(type));
    if (type->kind == TK_TY_HANDLE) {
        tk_emit_text(out, type->name);
    } else if (tk_is_object_type(type) || type->kind == TK_TY_ENUM) {
        TK_ASSERT(type->index != 0);
        tk_emit_number(out, type->index);
    }
}

/* True if each item is a literal, or an array of such items. */
static bool all_are_constants(const tk_ast *items) {
    for (; items; items = items->next) {
        if (items->kind == TK_AST_ARRAY ? !all_are_constants(items->list)
                                        : items->kind != TK_AST_LITERAL) {
            return false;
        }
    }
    return true;
}

static void write_variable(tk_writer *out, const tk_local_info *variable) {
    const tk_ast *dim = variable->dim;
    const tk_ast *bound = dim && all_are_constants(dim->list) ? dim->list : NULL;
    write_names(out, variable->name, dim ? dim->was : NULL);
    write_type(out, variable->type);
    tk_emit_number(out, variable->slot);
    tk_emit_number(out, tk_count_items(bound));
    for (; bound; bound = bound->next) {
        tk_emit_number(out, bound->value < 0 ? 0 : (uint32_t)bound->value + 1);
    }
}

static void write_global_or_field(tk_writer *out, const tk_ast *dim) {
    const tk_symbol *symbol = dim->symbol;
    write_variable(out,
                   &(tk_local_info){
                       .name = dim->text, .dim = dim, .type = symbol->type, .slot = symbol->slot});
}

static void write_enums(tk_writer *out, const tk_byte_buffer *list) {
    const tk_type *const *enums = (const tk_type *const *)(const void *)list->bytes;
    tk_emit_number(out, (uint32_t)(list->size / sizeof *enums));
    for (size_t i = 0; i < list->size / sizeof *enums; i++) {
        const tk_ast *definition = enums[i]->definition;
        write_names(out, definition->text, definition->was);
        tk_emit_number(out, tk_count_items(definition->list));
        TK_EACH_ITEM(member, definition->list) {
            write_names(out, member->text, member->was);
        }
    }
}

static void write_types(tk_writer *out, const tk_program_builder *program) {
    const tk_type *const *types = (const tk_type *const *)(const void *)program->types.bytes;
    for (size_t i = 0; i < program->types.size / sizeof *types; i++) {
        const tk_ast *record = types[i]->definition;
        if (!record) {
            write_type(out, types[i]->element);
            continue;
        }
        write_names(out, record->text, record->was);
        tk_emit_number(out, tk_count_items(record->list));
        TK_EACH_ITEM(field, record->list) {
            write_global_or_field(out, field);
        }
    }
}

static void write_globals(tk_writer *out, const tk_program_builder *program) {
    const tk_global_info *globals = (const tk_global_info *)(const void *)program->globals.bytes;
    uint32_t count = (uint32_t)(program->globals.size / sizeof *globals);
    tk_emit_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        bool has_initializer = globals[i].end > globals[i].start;
        write_global_or_field(out, globals[i].dim);
        tk_emit_number(out, has_initializer);
        if (has_initializer) {
            tk_emit_number(out, globals[i].routine);
            tk_emit_number(out, globals[i].start);
            tk_emit_number(out, globals[i].end);
        }
    }
}

static void write_hashes(tk_writer *out, const tk_statement_info *statement, uint32_t flags) {
    const tk_statement_hashes *hashes = &statement->hashes;
    const uint8_t shape[] = {(uint8_t)hashes->shape, (uint8_t)(hashes->shape >> 8)};
    tk_emit_word(out, hashes->present);
    if (flags & TK_STATEMENT_HAS_FORMER) {
        tk_emit_word(out, hashes->former);
    }
    tk_emit_bytes(out, shape, sizeof shape);
    tk_emit_word(out, hashes->words);
    if (flags & TK_STATEMENT_HAS_MARK) {
        tk_emit_word(out, (uint32_t)statement->mark->value);
    }
}

static void write_statement(tk_writer *out, const tk_statement_info *statement, bool has_hashes) {
    tk_statement_kind kind = tk_statement_kind_of(statement->node);
    uint32_t flags = 0;
    if (has_hashes) {
        bool has_former = statement->hashes.former != statement->hashes.present;
        flags = TK_STATEMENT_HAS_HASHES | (has_former ? TK_STATEMENT_HAS_FORMER : 0U) |
                (statement->mark ? TK_STATEMENT_HAS_MARK : 0U);
    }
    tk_emit_number(out, (uint32_t)kind | flags);
    tk_emit_number(out, statement->parent ? statement->index - statement->parent->index : 0);
    tk_emit_number(out, statement->start);
    tk_emit_number(out, statement->end - statement->start);
    if (kind != TK_STATEMENT_SIMPLE) {
        tk_emit_number(out, statement->body - statement->start);
    }
    if (has_hashes) {
        write_hashes(out, statement, flags);
    }
}

/* A parameter's default is in the data section only if some code uses it. */
static void write_first_string(tk_writer *out, tk_program_builder *program, const tk_ast *text) {
    uint32_t known = tk_intern(program->c, &program->data, text->text, (size_t)text->value)->number;
    tk_emit_number(out, known ? TK_FIRST_STRING : TK_FIRST_NONE);
    if (known) {
        tk_emit_number(out, known - 1);
    }
}

static void write_first_value(tk_writer *out, tk_program_builder *program,
                              const tk_local_info *local) {
    const tk_ast *dim = local->dim;
    const tk_ast *value = !dim ? NULL : dim->initializer ? dim->initializer : dim->list;
    if (!value || !all_are_constants(value)) {
        tk_emit_number(out, TK_FIRST_NONE);
    } else if (local->type->kind == TK_TY_ARRAY) {
        tk_emit_number(out, TK_FIRST_STATEMENT);
        tk_emit_number(out, local->statement->index);
    } else if (local->type->kind == TK_TY_STRING) {
        write_first_string(out, program, value);
    } else {
        tk_emit_number(out, TK_FIRST_WORDS);
        tk_emit_word(out, (uint32_t)value->value);
        tk_emit_word(out, tk_width_of(local->type) == 2 ? value->high_word : 0);
    }
}

static void write_local(tk_writer *out, tk_program_builder *program, const tk_local_info *local) {
    write_variable(out, local);
    tk_emit_number(out, local->role);
    tk_emit_number(out, local->start);
    tk_emit_number(out, local->end - local->start);
    write_first_value(out, program, local);
    if (local->role != TK_LOCAL_VARIABLE) {
        tk_emit_number(out, local->statement->index);
    }
}

static void write_pending(tk_writer *out, const tk_temporary *top) {
    uint32_t count = 0;
    for (const tk_temporary *pending = top; pending; pending = pending->below) {
        count++;
    }
    tk_emit_number(out, count);
    for (const tk_temporary *pending = top; pending; pending = pending->below) {
        tk_emit_word(out, pending->hash);
        write_type(out, pending->type);
        tk_emit_number(out, pending->slot);
    }
}

static void write_wait_operands(tk_writer *out, const tk_program_builder *program,
                                const uint8_t *instruction) {
    if (*instruction == TK_OP_WAIT_CALL) {
        tk_emit_number(out, tk_read16(instruction + 1));
    } else if (*instruction == TK_OP_MORE_FRAMES) {
        tk_emit_number(out, instruction[1]);
    } else if (*instruction == TK_OP_RESUME_WAIT) {
        const uint8_t *import = program->sections[TK_SECTION_IMPORTS].bytes +
                                (size_t)tk_read16(instruction + 1) * TK_IMPORT_SIZE;
        const uint8_t *signature =
            program->sections[TK_SECTION_DATA].bytes + tk_read32(import + TK_IMPORT_SIGNATURE);
        tk_emit_number(out, instruction[3]);
        tk_emit_text(out, (const char *)signature + 2);
    }
}

static void write_wait(tk_writer *out, const tk_program_builder *program, const uint8_t *code,
                       const tk_wait_info *wait) {
    tk_emit_number(out, code[wait->at]);
    tk_emit_number(out, wait->statement->index);
    tk_emit_number(out, wait->at);
    tk_emit_number(out, wait->after - wait->at);
    tk_emit_number(out, wait->restart);
    write_type(out, wait->result ? wait->result : program->checker->basic[TK_TY_VOID]);
    if (wait->result) {
        tk_emit_number(out, wait->result_slot);
    }
    write_pending(out, wait->pending);
    write_wait_operands(out, program, code + wait->at);
}

static void write_routine_names(tk_writer *out, const tk_routine_info *info) {
    const tk_ast *definition = info->definition;
    if (!definition) {
        tk_emit_number(out, TK_SYMBOL_ROUTINE_HIDDEN);
        write_names(out, info->key, NULL);
        return;
    }
    tk_emit_number(
        out, (definition->callee->is_value ? TK_SYMBOL_ROUTINE_IS_VALUE : 0U) |
                 (definition->was ? TK_SYMBOL_ROUTINE_RENAMED : 0U) |
                 (definition->callee->jumps ? TK_SYMBOL_ROUTINE_JUMPS : 0U) |
                 (definition->callee->is_jump_target ? TK_SYMBOL_ROUTINE_IS_JUMP_TARGET : 0U));
    write_names(out, definition->text, definition->was);
}

static void write_routine(tk_writer *out, tk_program_builder *program,
                          const tk_compiled_routine *routine) {
    const tk_routine_info *info = &routine->info;
    write_routine_names(out, info);
    tk_emit_number(out, info->statement_count);
    for (const tk_statement_info *each = info->statements; each; each = each->next) {
        write_statement(out, each, routine->entry[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS);
    }
    tk_emit_number(out, info->local_count);
    for (const tk_local_info *local = info->locals; local; local = local->next) {
        write_local(out, program, local);
    }
    tk_emit_number(out, info->wait_count);
    for (const tk_wait_info *wait = info->waits; wait && out->size <= TK_MAX_SYMBOLS;
         wait = wait->next) {
        write_wait(out, program, routine->code.bytes, wait);
    }
}

void tk_write_symbols(tk_writer *out, tk_program_builder *program) {
    const tk_compiled_routine *routines =
        (const tk_compiled_routine *)(const void *)program->routines.bytes;
    size_t count = program->routines.size / sizeof *routines;
    TK_ASSERT(out->size == 0);
    out->size = 4 * (count + 1);
    write_enums(out, &program->checker->enums);
    write_types(out, program);
    write_globals(out, program);
    for (size_t i = 0; i < count; i++) {
        tk_patch_word(out, 4 * i, (uint32_t)out->size);
        write_routine(out, program, &routines[i]);
    }
    tk_patch_word(out, 4 * count, (uint32_t)out->size);
}
