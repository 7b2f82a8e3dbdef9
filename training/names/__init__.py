"""The English recogniser's weights: run `training.names.teacher`, then `training.names.student`."""
