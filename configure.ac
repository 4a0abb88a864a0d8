AC_INIT([chunkmap], [0.1.0])
AC_CONFIG_SRCDIR([server/main.c])
AC_CONFIG_AUX_DIR([.aux])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
AC_C_BIGENDIAN([AC_MSG_ERROR([chunkmap needs a little-endian machine])], [:], [:], [:])

PKG_CHECK_MODULES([CORE],
    [sqlite3 >= 3.38 libpng libjpeg libwebp libwebpdemux libexif cairo
     jansson libdeflate libisal liblz4 libzstd libxxhash libsodium libutf8proc libzip expat
     yaml-0.1 gumbo
     libarchive libmd libpq])
PKG_CHECK_MODULES([SERVER], [libmicrohttpd >= 0.9.75 libcurl >= 7.87])
AC_CHECK_LIB([csv], [csv_parse], [CORE_LIBS="$CORE_LIBS -lcsv"],
    [AC_MSG_ERROR([libcsv is missing (Debian: libcsv-dev)])])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing (Debian: uthash-dev)])])

AC_ARG_WITH([systemd],
    [AS_HELP_STRING([--without-systemd], [do not use libsystemd, even if it is there])],
    [], [with_systemd=check])
AS_IF([test "$with_systemd" != no],
    [PKG_CHECK_MODULES([SYSTEMD], [libsystemd], [AC_DEFINE([HAVE_LIBSYSTEMD])],
        [AS_IF([test "$with_systemd" = yes],
            [AC_MSG_ERROR([libsystemd is missing (Debian: libsystemd-dev)])],
            [AC_MSG_WARN([without libsystemd, a systemd unit needs Type=exec])])])])

PKG_CHECK_MODULES([TEST], [check libwebpmux libcurl zlib libmicrohttpd],
    [have_test_libs=yes], [have_test_libs=no])
AM_CONDITIONAL([HAVE_TEST_LIBS], [test "$have_test_libs" = yes])

AC_ARG_WITH([leaflet],
    [AS_HELP_STRING([--with-leaflet=DIR],
        [folder with leaflet.js and leaflet.css @<:@/usr/share/javascript/leaflet@:>@])],
    [], [with_leaflet=/usr/share/javascript/leaflet])
AS_IF([test -f "$with_leaflet/leaflet.js" && test -f "$with_leaflet/leaflet.css"], [],
    [AC_MSG_ERROR([no Leaflet in $with_leaflet (Debian: libjs-leaflet; or use --with-leaflet=DIR)])])
AC_SUBST([LEAFLET_DIR], [$with_leaflet])
AC_ARG_WITH([three],
    [AS_HELP_STRING([--with-three=DIR],
        [folder with three.module.js, of r111 @<:@/usr/share/javascript/three@:>@])],
    [], [with_three=/usr/share/javascript/three])
AS_IF([test -f "$with_three/three.module.js"], [],
    [AC_MSG_ERROR([no three.js in $with_three (Debian: libjs-three; or use --with-three=DIR)])])
AC_SUBST([THREE_DIR], [$with_three])
AC_ARG_VAR([ESBUILD], [the program that bundles the viewer])
AC_CHECK_PROGS([ESBUILD], [esbuild])
AS_IF([test -n "$ESBUILD"], [], [AC_MSG_ERROR([esbuild is missing (Debian: esbuild)])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
