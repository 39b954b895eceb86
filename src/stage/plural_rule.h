/* The rule by which a language picks a plural's form: gettext's C expression over `n`. */
#ifndef TICKLET_STAGE_PLURAL_RULE_H
#define TICKLET_STAGE_PLURAL_RULE_H

#include <ticklet/base.h>

/* Works out the rule, which ends at a semicolon, a line break or a zero. Returns false if it is not
 * well formed, whatever `n` is. Dividing by zero gives zero. */
bool tk_apply_plural_rule(const char *rule, uint32_t n, uint32_t *form);

#endif
