/* Reference-counted assets. The world knows only their numbers, and the host loads them. */
#ifndef TICKLET_ASSET_H
#define TICKLET_ASSET_H

#include "entity.h"

#define TK_MAX_ASSETS 4096 /* numbered from 0; the counts take heap up to the highest in use */

typedef void tk_asset_handler(uint32_t asset, bool load, void *user);

TK_BEGIN_DECLS

/* These add a reference to the asset, held until the task ends or the entity is removed. */
TK_API tk_status tk_asset_hold(tk_self *self, uint32_t asset);
TK_API tk_status tk_entity_hold_asset(tk_world *world, tk_entity entity, uint32_t asset);

/* Gives up one of the task's holds early. Returns false if the task has no hold on that asset. */
TK_API bool tk_asset_release(tk_self *self, uint32_t asset);

TK_API uint32_t tk_asset_holds(const tk_world *world, uint32_t asset);

/* Tells the host what to load and unload. Call it after a step or a restore. `loaded` is the host's
 * record of `count` assets, at first all false. The handler is called for each asset that differs
 * from the record, unloads first, and the record is updated. A null world unloads everything.
 * Refused if an asset beyond `count` is held. */
TK_API tk_status tk_assets_sync(const tk_world *world, bool *loaded, size_t count,
                                tk_asset_handler *handler, void *user);

TK_END_DECLS

#endif
