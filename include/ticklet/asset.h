/* Assets, counted by reference. The world knows only their numbers, and the host loads them. */
#ifndef TICKLET_ASSET_H
#define TICKLET_ASSET_H

#include "entity.h"

#define TK_MAX_ASSETS 4096 /* numbered from 0; counting takes heap up to the highest one used */

typedef void tk_asset_handler(uint32_t asset, bool load, void *user);

TK_BEGIN_DECLS

/* Holds it until the task ends, or until the entity goes. */
TK_API tk_status tk_asset_hold(tk_self *self, uint32_t asset);
TK_API tk_status tk_entity_hold_asset(tk_world *world, tk_entity entity, uint32_t asset);

/* Gives up one of the task's holds early. False if it has none on that asset. */
TK_API bool tk_asset_release(tk_self *self, uint32_t asset);

TK_API uint32_t tk_asset_holds(const tk_world *world, uint32_t asset);

/* For the host, after a step or a restore. `loaded` is its own record of `count` assets, at first
 * all false. The handler hears of each difference, unloads first, and the record is updated. With a
 * null world everything is unloaded. Refused if an asset beyond `count` is held. */
TK_API tk_status tk_assets_sync(const tk_world *world, bool *loaded, size_t count,
                                tk_asset_handler *handler, void *user);

TK_END_DECLS

#endif
