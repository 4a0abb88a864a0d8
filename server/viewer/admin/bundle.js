// The admin page's script. Leaflet comes first, since it makes the global that the modules use.
import "leaflet.js";
import "./main.js";
