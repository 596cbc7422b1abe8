# Icons, desktop integration and packaging.
include(GNUInstallDirs)

qt_add_resources(compiled_resources asnmf.qrc)
add_library(asnmf_resources OBJECT ${compiled_resources})
set_target_properties(asnmf_resources PROPERTIES UNITY_BUILD OFF)
target_link_libraries(asnmf PRIVATE asnmf_resources)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/asnmf.1)
configure_file(asnmf.1.in ${manual} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${manual}.gz PATHS ${manual} FORMAT raw COMPRESSION GZip)

install(TARGETS asnmf)
install(FILES asnmf.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES asnmf.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES asnmf-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME asnmf.xml)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
file(GLOB top_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${top_pages} copyright TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
# These libraries' headers are compiled into the program, so their notices travel with it.
foreach(package libeigen3-dev libcli11-dev libboost-dev libhwy-dev libsimdjson-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
          RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The asnmf project")
set(CPACK_PACKAGE_DESCRIPTION
  "Trains AS-NMF and baseline recommenders on a file of interactions or ratings,
compares them, sets the stability bounds of NMF beside what can be measured,
and exports figures, tables and a report, from a window or the command line.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see, because it is loaded at run time: Qt's platform plugins,
# the SVG icon plugin, TIFF and WebP images, the font of exported figures, and TLS for downloads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), qt6-image-formats-plugins, fonts-dejavu-core, \
libssl3, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland, shared-mime-info, hicolor-icon-theme")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-core, fonts-noto-cjk")
include(CPack)
