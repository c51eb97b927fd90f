/** Whether a table lies in `table/`. `scripts/build-site.sh` rewrites this file when it puts one there. */
export const hasTable = false;
