/* libcknlab: convolutional kernels on cyclic 1D domains. Start with base.h, which explains errors
 * and ownership. */
#ifndef CKNLAB_CKNLAB_H
#define CKNLAB_CKNLAB_H

#include <cknlab/base.h>
#include <cknlab/claims.h>
#include <cknlab/formula.h>
#include <cknlab/inclusion.h>
#include <cknlab/io.h>
#include <cknlab/kernel.h>
#include <cknlab/learn.h>
#include <cknlab/norm.h>
#include <cknlab/operator.h>
#include <cknlab/plot.h>
#include <cknlab/report.h>
#include <cknlab/warp.h>

#endif
