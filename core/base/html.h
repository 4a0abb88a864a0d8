/* HTML is read by Gumbo. */
#pragma once

/* Gives what a browser would show of a short piece of UTF-8, with a line for each paragraph. The
 * caller frees it. */
char *html_to_text(const char *html);
