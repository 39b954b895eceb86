/* Saves that outlast the page. They stand in for tk_save_file and tk_load_file in a browser. */
#ifndef HOST_WEB_STORAGE_H
#define HOST_WEB_STORAGE_H

#include <ticklet/save.h>

/* TK_ERR_FILE if the browser stores nothing for this page. The older save then stays. */
tk_status host_save_in_browser(tk_world *world, const tk_save_def *def, const char *name);

/* TK_ERR_FILE if there is no such save. */
tk_status host_load_from_browser(tk_world *world, const tk_save_def *def, const char *name);

#endif
