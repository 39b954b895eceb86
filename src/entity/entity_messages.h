/* The refusals of the entity layer: each is a status and the format of its message. */
#ifndef TICKLET_ENTITY_ENTITY_MESSAGES_H
#define TICKLET_ENTITY_ENTITY_MESSAGES_H

#define TK_E_FAULT TK_ERR_ARGUMENT, "%s: %s"
#define TK_E_CREATE_ENTITY TK_ERR_ARGUMENT, "cannot create entity %s: %s"
#define TK_E_ENTITIES_FULL                                                                         \
    TK_ERR_CAPACITY, "cannot create entity %s: all %u are in use; raise max_entities"
#define TK_E_ASSET TK_ERR_ARGUMENT, "%s: invalid asset %u: must be 0 to %d"
#define TK_E_ASSET_UNLISTED                                                                        \
    TK_ERR_CAPACITY, "tk_assets_sync: asset %u is held, but count is %zu; raise count"

#endif
