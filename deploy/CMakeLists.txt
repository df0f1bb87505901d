# What an operator gets beside the programs and the SDK.
install(DIRECTORY systemd/ DESTINATION lib/systemd/system FILES_MATCHING PATTERN *.service)
install(FILES systemd/users.conf DESTINATION lib/sysusers.d RENAME pairgate.conf)
# Samples, since installing straight into /etc would overwrite the operator's own.
install(DIRECTORY etc DESTINATION ${CMAKE_INSTALL_DATADIR}/pairgate)
install(FILES prometheus/alerts.yaml logrotate.conf DESTINATION ${CMAKE_INSTALL_DATADIR}/pairgate)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

include(manuals/install.cmake)
include(debian/package.cmake)
