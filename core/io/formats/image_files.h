#pragma once

#include <QString>

namespace asnmf {

// By its suffix.
bool isImageName(const QString& name);

// Hidden files, and the notes that come with data.
bool isClutter(const QString& name);

// Whether the path is an image, or a folder or archive that starts with mostly images. It looks at a few
// names, is quick enough for the GUI thread, and throws nothing.
bool holdsImages(const QString& path);

}  // namespace asnmf
